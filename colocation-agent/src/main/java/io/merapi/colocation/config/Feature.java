package io.merapi.colocation.config;

/** What can be switched on. Each has a section of the configuration, named after it. */
public enum Feature {
  CPU_QOS("cpuQos"),
  CPU_BURST("cpuBurst"),
  CPU_THROTTLING("cpuThrottling"),
  MEMORY_QOS("memoryQos"),
  MEMORY_QOS_V2("memoryQosV2"),
  NETWORK_QOS("networkQos"),
  OVERSUBSCRIPTION("overSubscription");

  private final String word;

  Feature(String word) {
    this.word = word;
  }

  public String word() {
    return word;
  }

  String switchName() {
    return word + "Config.enable";
  }

  boolean needsOversubscription() {
    return this == CPU_THROTTLING || this == OVERSUBSCRIPTION;
  }
}
