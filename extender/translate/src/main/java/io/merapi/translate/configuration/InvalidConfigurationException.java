package io.merapi.translate.configuration;

/** A configuration that must not be used. The message names the place and the cause. */
public final class InvalidConfigurationException extends RuntimeException {
  InvalidConfigurationException(String message) {
    super(message);
  }
}
