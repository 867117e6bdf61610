package io.merapi.translate.selector;

import static org.assertj.core.api.Assertions.assertThat;

import io.merapi.engine.spec.DeviceCapacity;
import io.merapi.engine.spec.DeviceSpec;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CelSelectorTest {
  private final CelSelectors selectors = new CelSelectors();

  private static DeviceSpec card(String uuid) {
    return new DeviceSpec(
        "acme.io/pool/" + uuid,
        "acme.io",
        Map.of(
            "acme.io/model",
            "Big H200",
            "acme.io/uuid",
            uuid,
            "acme.io/index",
            3L,
            "acme.io/fast",
            true,
            "other.io/driverVersion",
            Version.parse("580.65.6")),
        Map.of("memory", DeviceCapacity.of(1000L << 30), "other.io/cores", DeviceCapacity.of(1500)),
        true,
        Map.of(),
        List.of());
  }

  private Judgement judge(String expression) {
    return selectors.of(expression).judge(card("one"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device.driver == 'acme.io' && device.allowMultipleAllocations",
        "device.attributes['acme.io'].fast",
        "device.attributes['acme.io']['index'] > 2.5",
        "device.attributes['acme.io'].model.lowerAscii().matches('h[12]00')",
        "device.attributes['acme.io'].model in ['Big H200', 'B200'] && dyn(3.0) in [3]",
        "device.attributes['unknown.io'].size() == 0 && !has(device.capacity['unknown.io'].memory)",
        "'acme.io' in device.attributes && !('unknown.io' in device.attributes)",
        "'model' in dyn(device.attributes['acme.io'])",
        "device.attributes['unknown.io'].?model.orValue('none') == 'none'",
        "device.attributes['acme.io'].absent == 1 || true",
        "cel.bind(card, device.attributes['acme.io'], card.fast && card.index == 3)",
        "device.attributes['acme.io'].exists(name, value, name == 'index' && value == 3)",
        "device.capacity['acme.io'].memory == quantity('1024Mi')",
        "device.capacity['acme.io'].memory.compareTo(quantity('1G')) == 1",
        "device.capacity['other.io'].cores.add(quantity('500m')).sub(1).asInteger() == 1",
        "!device.capacity['other.io'].cores.isInteger() && sign(quantity('-2k')) == -1",
        "quantity('1.5').asApproximateFloat() == 1.5 && !isQuantity('1 GB')",
        "device.attributes['other.io'].driverVersion.isGreaterThan(semver('580.9.0'))",
        "device.attributes['other.io'].driverVersion == semver('580.65.6+build')",
        "device.attributes['other.io'].driverVersion.minor() == 65",
        "semver('1.0.0-rc.2').isLessThan(semver('1.0.0-rc.10'))",
        "semver('1.0.0-rc').isLessThan(semver('1.0.0')) && semver('1.0.0-9').isLessThan(semver('1.0.0-a'))",
        "semver('v01.2', true) == semver('1.2.0') && !isSemver('1.2') && isSemver('1.2', true)",
        "'a-b'.split('-').join('+') == 'a+b' && 'abc'.indexOf('c') == 2",
        "[1, 2, 3].isSorted() && [1, 2, 3].sum() == 6 && ['b', 'a'].min() == 'a' && [1.5, 2.5].max() == 2.5",
        "[4, 5, 4].indexOf(4) == 0 && [4, 5, 4].lastIndexOf(4) == 2 && [2, 1].sort() == [1, 2]",
        "device.attributes['acme.io'].model.indexOf('H') == 4",
        "device.attributes['acme.io'].model.lastIndexOf('0', 6) == 6 && 'abab'.indexOf('a', 1) == 2",
        "cel.bind(it, device.attributes['acme.io'].model, it.split(' ')[1] == it.substring(4) && it.size() == 8)",
        "cel.bind(it, device.attributes['acme.io'].model, it.startsWith('Big') && it.replace('H', 'B').contains('B2'))",
        "'%s-%d'.format([device.driver, 1]) == 'acme.io-1' && type(device.attributes['acme.io'].index) == int",
        "sets.intersects([device.attributes['acme.io'].index], [3, 4])",
        "'a1b22'.find('[0-9]+') == '1' && 'a1b22'.findAll('[0-9]+') == ['1', '22']",
        "matches(device.driver, 'me[.]') && !device.driver.matches('^[a-f]{8}(-[a-f]{4}){3}-[a-f]{12}$')",
        "'a1b22'.findAll('[0-9]+', 1) == ['1'] && 'a'.find('b') == ''"
      })
  void itSpeaksTheLanguageOfKubernetes(String expression) {
    assertThat(judge(expression)).isEqualTo(Judgement.Answer.MATCH);
    assertThat(selectors.of(expression).doubt()).isEmpty();
    assertThat(judge("!(%s)".formatted(expression))).isEqualTo(Judgement.Answer.NO_MATCH);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          device.attributes['acme.io'].colour == 'red' | key 'colour' is not present in map
          device.attributes['acme.io'].model | its result is neither true nor false
          device.attributes['acme.io'].model > 3 | No matching overload
          device.attributes['acme.io'].model.isLessThan(semver('1.0.0')) | No matching overload
          semver('1.2').major() == 1 | "1.2" is not a version
          quantity('lots').isInteger() | quantity: "lots" is not a quantity
          """)
  void aFailureNamesItsCause(String expression, String cause) {
    assertThat(judge(expression))
        .isInstanceOfSatisfying(
            Judgement.Failure.class, failure -> assertThat(failure.cause()).startsWith(cause));
    assertThat(selectors.takeNewDoubts()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          device.driver.matches('((a{1000}){1,1000})' + '{1000,}') | a regular expression has too many
          matches(device.driver, '((a{1000}){1,1000})' + '{1000,}') | a regular expression has too many
          device.driver.find('((a{1000}){1,1000})' + '{1000,}') == '' | a regular expression has too many
          isIP(device.driver) | undeclared reference to 'isIP'
          lists.range(100).exists(a, lists.range(100).exists(b, a + b < 0)) | Iteration budget exceeded
          """)
  void whatIsBeyondUsIsLeftToKubeScheduler(String expression, String cause) {
    assertThat(judge(expression)).isEqualTo(Judgement.Answer.MATCH);
    assertThat(selectors.of(expression).doubt().orElseThrow()).startsWith(cause);
    assertThat(selectors.takeNewDoubts()).isTrue();
    assertThat(selectors.takeNewDoubts()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "device.attributes['acme.io'].uuid == 'one'",
        "device.attributes[?'acme.io'].?uuid == optional.of('one')",
        "device.attributes['acme.io']['uu' + 'id'] == 'one'",
        "cel.bind(card, device.attributes['acme.io'], card.exists(name, card[name] == 'one'))",
        "device.attributes['acme.io'].exists(name, value, value == 'one')",
        "cel.bind(all, dyn(device), all.attributes['acme.io'].exists(name, value, value == 'one'))"
      })
  void devicesThatAnExpressionCanTellApartAreEachJudged(String expression) {
    assertThat(judge(expression)).isEqualTo(Judgement.Answer.MATCH);
    assertThat(selectors.of(expression).judge(card("two"))).isEqualTo(Judgement.Answer.NO_MATCH);
  }

  @Test
  void aValueThatDoublesAtEachBindingIsLeftToKubeScheduler() {
    String chain =
        "cel.bind(x, [1], " + "cel.bind(x, x + x, ".repeat(30) + "0 in x" + ")".repeat(31);
    CelSelector selector = new CelSelector(chain, () -> {}, () -> 0);

    assertThat(selector.judge(card("any"))).isEqualTo(Judgement.Answer.MATCH);
    assertThat(selector.doubt()).contains("its variables stand for too much");
  }

  @Test
  void aSelectorThatIsSlowForDeviceAfterDeviceIsLeftToKubeScheduler() {
    AtomicLong clock = new AtomicLong();
    CelSelector selector =
        new CelSelector(
            "device.attributes['acme.io'].uuid == 'none'",
            () -> {},
            () -> clock.addAndGet(60_000_000_000L));

    assertThat(selector.judge(card("held up"))).isEqualTo(Judgement.Answer.NO_MATCH);

    IntStream.range(0, 10).forEach(number -> selector.judge(card("card " + number)));
    assertThat(selector.doubt()).contains("it takes too long for so many devices");
  }

  @Test
  void devicesThatDifferOnlyInWhatIsNotReadAreOneQuestion() {
    CompiledSelector selector =
        new CompiledSelector(
            "cel.bind(card, device.attributes['acme.io'], has(card.fast) && card.?index.orValue(0) == 3)");

    assertThat(selector.likenessOf(card("one"))).isEqualTo(selector.likenessOf(card("two")));
  }
}
