package io.merapi.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class DependencyTest {
  private static final String API = "io.merapi.api..";
  private static final String KUBE = "io.merapi.kube..";
  private static final String LOG = "io.merapi.log..";
  private static final String NVML = "io.merapi.nvml..";
  private static final String KUBELET = "io.merapi.kubelet..";
  private static final String VGPU = "io.merapi.vgpu..";
  private static final String MIG = "io.merapi.mig..";
  private static final String DRA = "io.merapi.dra..";
  private static final String DISCOVERY = "io.merapi.discovery..";
  private static final String NUMA = "io.merapi.numa..";
  private static final String COLOCATION = "io.merapi.colocation..";
  private static final String GPU = "io.merapi.gpu..";
  private static final String ENGINE = "io.merapi.engine..";
  private static final String POLICY = "io.merapi.policy..";
  private static final String TRANSLATE = "io.merapi.translate..";
  private static final String CONTROLLERS = "io.merapi.controllers..";
  private static final String HUB = "io.merapi.hub..";
  private static final String SERVER = "io.merapi.server..";
  private static final String CLI = "io.merapi.cli..";
  private static final String SANDBOX = "io.merapi.sandbox..";

  private static final Map<String, List<String>> MAY_USE =
      Map.ofEntries(
          Map.entry(API, List.of()),
          Map.entry(KUBE, List.of(API)),
          Map.entry(LOG, List.of()),
          Map.entry(NVML, List.of()),
          Map.entry(KUBELET, List.of()),
          Map.entry(GPU, List.of(API, KUBE, NVML, KUBELET)),
          Map.entry(VGPU, List.of(API, KUBE, KUBELET, GPU)),
          Map.entry(MIG, List.of(API, KUBE, NVML, KUBELET, GPU)),
          Map.entry(DRA, List.of(API, KUBE, NVML, KUBELET, GPU)),
          Map.entry(DISCOVERY, List.of(API, KUBE, NVML, GPU)),
          Map.entry(NUMA, List.of(API, KUBE, KUBELET, "io.merapi.gpu.host")),
          Map.entry(COLOCATION, List.of(API, KUBE)),
          Map.entry(ENGINE, List.of()),
          Map.entry(POLICY, List.of()),
          Map.entry(TRANSLATE, List.of(ENGINE, API)),
          Map.entry(CONTROLLERS, List.of(API, KUBE, POLICY)),
          Map.entry(HUB, List.of(ENGINE, TRANSLATE, CONTROLLERS, API, KUBE)),
          Map.entry(SERVER, List.of(HUB, ENGINE, POLICY, TRANSLATE, CONTROLLERS, API, KUBE)),
          Map.entry(CLI, List.of(API, TRANSLATE, ENGINE)),
          Map.entry(SANDBOX, List.of(SERVER, ENGINE, TRANSLATE, CONTROLLERS, API, KUBE, KUBELET)));

  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.merapi");

  @Test
  void everyClassBelongsToAKnownModule() {
    classes().should().resideInAnyPackage(MAY_USE.keySet().toArray(String[]::new)).check(CODE);
  }

  @Test
  void eachModuleUsesOnlyThoseThatItMay() {
    MAY_USE.forEach((module, allowed) ->
        noClasses()
            .that()
            .resideInAPackage(module)
            .should()
            .dependOnClassesThat(
                resideInAPackage("io.merapi..")
                    .and(DescribedPredicate.not(resideInAPackage(module)))
                    .and(
                        DescribedPredicate.not(resideInAnyPackage(allowed.toArray(String[]::new)))))
            .check(CODE));
  }

  @Test
  void theEngineUsesOnlyTheJdkAndJSpecify() {
    classes()
        .that()
        .resideInAPackage(ENGINE)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(ENGINE, "java..", "org.jspecify..")
        .check(CODE);
  }

  @Test
  void theEngineDoesNoInputOrOutput() {
    forbidTypes(
        ENGINE,
        "java\\.(io\\.(?!Serializable$)|net\\.|nio\\.(file|channels)\\.|sql\\.|util\\.logging\\.).*"
            + "|java\\.lang\\.(IO|Runtime|Process.*|System\\$Logger.*)");
    forbidInEngine("java\\.lang\\.System\\.(?!arraycopy|identityHashCode).*");
  }

  @Test
  void theEngineTakesTimeAndChanceAsInputs() {
    forbidTypes(
        ENGINE,
        "java\\.time\\.(Clock|InstantSource)|java\\.util\\.(Date|Calendar)"
            + "|java\\.security\\.SecureRandom");
    forbidInEngine(
        "java\\.time\\..*\\.now\\(.*|.*\\.(Math\\.random|UUID\\.randomUUID|.*Random\\.<init>)\\(\\)");
  }

  @Test
  void theEngineKnowsNoThreads() {
    forbidTypes(ENGINE, "java\\.util\\.concurrent\\..*|java\\.lang\\.Thread.*|java\\.util\\.Timer");
    forbidInEngine("java\\..*\\.(parallel\\w*|wait|notify|notifyAll)\\(.*");
    assertThat(CODE.that(resideInAPackage(ENGINE)))
        .flatMap(JavaClass::getMethods)
        .noneMatch(method -> method.getModifiers().contains(JavaModifier.SYNCHRONIZED));
  }

  @Test
  void typesAndTranslationCallNoServer() {
    String clients =
        "io\\.fabric8\\.kubernetes\\.client\\.(\\w*Client(Builder)?|Watch\\w*|(dsl|http|informers)\\..*)"
            + "|io\\.vertx\\..*|java\\.net\\.(http\\..*|\\w*Socket|\\w*Connection)";
    forbidTypes(API, clients);
    forbidTypes(TRANSLATE, clients);
  }

  /** Its classes take long to load, and vcctl's other commands must start quickly. */
  @Test
  void inVcctlOnlyTheDoctorAndTheSimulatorTranslate() {
    noClasses()
        .that()
        .resideInAPackage(CLI)
        .and()
        .resideOutsideOfPackages(
            "io.merapi.cli.doctor", "io.merapi.cli.scenario", "io.merapi.cli.simulation")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(TRANSLATE)
        .check(CODE);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(CODE.stream().map(JavaClass::getPackage).distinct())
        .isNotEmpty()
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }

  private static void forbidTypes(String module, String names) {
    noClasses()
        .that()
        .resideInAPackage(module)
        .should()
        .dependOnClassesThat()
        .haveNameMatching(names)
        .check(CODE);
  }

  /** Forbids the fields and methods whose full names, with parameter types, match. */
  private static void forbidInEngine(String members) {
    Pattern pattern = Pattern.compile(members);
    DescribedPredicate<JavaAccess<?>> forbidden =
        describe(members, access -> pattern.matcher(access.getTarget().getFullName()).matches());
    noClasses().that().resideInAPackage(ENGINE).should().accessTargetWhere(forbidden).check(CODE);
  }
}
