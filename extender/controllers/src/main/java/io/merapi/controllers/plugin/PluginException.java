package io.merapi.controllers.plugin;

/** Why the plugins cannot serve a job, in one line for its owner. */
final class PluginException extends RuntimeException {
  PluginException(String message) {
    super(message);
  }
}
