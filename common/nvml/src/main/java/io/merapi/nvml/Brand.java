package io.merapi.nvml;

/** A card's product line, with the word that NVIDIA's DRA driver has for it. */
enum Brand implements Coded {
  QUADRO(1, "Quadro"),
  TESLA(2, "Tesla"),
  NVS(3, "NVS"),
  GRID(4, "Grid"),
  GEFORCE(5, "GeForce"),
  TITAN(6, "Titan"),
  NVIDIA_VAPPS(7, "NvidiaVApps"),
  NVIDIA_VPC(8, "NvidiaVPC"),
  NVIDIA_VCS(9, "NvidiaVCS"),
  NVIDIA_VWS(10, "NvidiaVWS"),
  NVIDIA_CLOUD_GAMING(11, "NvidiaCloudGaming"),
  QUADRO_RTX(12, "QuadroRTX"),
  NVIDIA_RTX(13, "NvidiaRTX"),
  NVIDIA(14, "Nvidia"),
  GEFORCE_RTX(15, "GeForceRTX"),
  TITAN_RTX(16, "TitanRTX");

  private final int code;
  private final String word;

  Brand(int code, String word) {
    this.code = code;
    this.word = word;
  }

  @Override
  public int code() {
    return code;
  }

  String word() {
    return word;
  }
}
