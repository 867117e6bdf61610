package io.merapi.translate.selector;

import com.google.common.collect.ImmutableCollection;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import dev.cel.bundle.CelBuilder;
import dev.cel.common.types.CelType;
import dev.cel.common.types.CelTypeProvider;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.types.StructType;
import io.merapi.engine.spec.DeviceSpec;
import java.math.BigDecimal;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The variable {@code device}: its type, and its value for a device. */
final class DeviceVariable implements CelTypeProvider {
  private static final String NAME = "device";
  private static final Map<String, CelType> FIELDS =
      Map.of(
          "driver",
          SimpleType.STRING,
          "allowMultipleAllocations",
          SimpleType.BOOL,
          "attributes",
          byDomain(SimpleType.DYN),
          "capacity",
          byDomain(QuantityFunctions.TYPE));
  private static final StructType TYPE =
      StructType.create(
          "kubernetes.DRADevice",
          ImmutableSet.copyOf(FIELDS.keySet()),
          field -> Optional.ofNullable(FIELDS.get(field)));

  private DeviceVariable() {}

  static void declare(CelBuilder builder) {
    builder.setTypeProvider(new DeviceVariable()).addVar(NAME, TYPE);
  }

  static Map<String, Object> bind(DeviceSpec device) {
    Domains attributes = new Domains();
    device.attributes().forEach((name, value) -> attributes.add(device.driver(), name, value));
    Domains capacity = new Domains();
    device
        .capacity()
        .forEach((name, amount) ->
            capacity.add(
                device.driver(),
                name,
                new QuantityFunctions.Amount(BigDecimal.valueOf(amount.total(), 3))));
    return Map.of(
        NAME,
        Map.of(
            "driver",
            device.driver(),
            "allowMultipleAllocations",
            device.shareable(),
            "attributes",
            attributes,
            "capacity",
            capacity));
  }

  @Override
  public ImmutableCollection<CelType> types() {
    return ImmutableList.of(TYPE);
  }

  @Override
  public Optional<CelType> findType(String name) {
    return name.equals(TYPE.name()) ? Optional.of(TYPE) : Optional.empty();
  }

  private static CelType byDomain(CelType value) {
    return MapType.create(SimpleType.STRING, MapType.create(SimpleType.STRING, value));
  }

  /** Values by domain and name. A domain that the device lacks reads as empty. */
  private static final class Domains extends AbstractMap<String, Map<String, Object>> {
    private final Map<String, Map<String, Object>> present = new TreeMap<>();

    void add(String driver, String name, Object value) {
      int slash = name.indexOf('/');
      present
          .computeIfAbsent(slash < 0 ? driver : name.substring(0, slash), _ -> new TreeMap<>())
          .put(name.substring(slash + 1), value);
    }

    @Override
    public Map<String, Object> get(Object domain) {
      return present.getOrDefault(domain, Map.of());
    }

    @Override
    public Set<Map.Entry<String, Map<String, Object>>> entrySet() {
      return present.entrySet();
    }
  }
}
