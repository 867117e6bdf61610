package io.merapi.translate.configuration;

/**
 * One entry of a tier.
 *
 * @param switches its keys beside the name and the arguments, such as {@code enableJobOrder}
 */
record Plugin(String name, int tier, Settings switches, Settings arguments) {
  static Plugin of(Field entry, int tier) {
    Settings switches = new Settings(entry);
    var _ = switches.take("name");
    var _ = switches.take("arguments");
    return new Plugin(
        entry.get("name").text(), tier, switches, new Settings(entry.get("arguments")));
  }
}
