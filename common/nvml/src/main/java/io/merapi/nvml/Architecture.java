package io.merapi.nvml;

/** A generation of cards, with the word that NVIDIA's DRA driver has for it. */
enum Architecture implements Coded {
  KEPLER(2, "Kepler"),
  MAXWELL(3, "Maxwell"),
  PASCAL(4, "Pascal"),
  VOLTA(5, "Volta"),
  TURING(6, "Turing"),
  AMPERE(7, "Ampere"),
  ADA(8, "Ada Lovelace"),
  HOPPER(9, "Hopper"),
  BLACKWELL(10, "Blackwell");

  private final int code;
  private final String word;

  Architecture(int code, String word) {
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
