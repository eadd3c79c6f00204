package dev.lru;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class LayeringTest {

    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.lru");

    private static final String SPRING = "org.springframework..";
    private static final String REACTOR = "reactor..";

    /** Each may use the JDK, JSpecify, its own libraries and the layers before it. */
    static final List<Layer> LAYERS = List.of(
            new Layer("core"),
            new Layer("annotation", SPRING),
            new Layer("contract"),
            new Layer("diagnostics"),
            new Layer("budget"),
            new Layer("freshness", SPRING, REACTOR, "jakarta..", "org.hibernate..", "org.apache.commons.logging.."),
            new Layer(
                    "codec",
                    SPRING,
                    "com.esotericsoftware.kryo..",
                    "org.objenesis..",
                    "org.hibernate..",
                    "javax.crypto..",
                    "org.apache.commons.logging.."),
            new Layer("cache", SPRING, REACTOR, "org.reactivestreams..", "org.apache.commons.logging.."),
            new Layer("verify", SPRING, "jakarta..", "org.hibernate..", "org.apache.commons.logging.."),
            new Layer(
                    "intercept",
                    SPRING,
                    REACTOR,
                    "org.reactivestreams..",
                    "org.aopalliance..",
                    "kotlin..",
                    "kotlinx..",
                    "org.apache.commons.logging.."),
            new Layer("audit", SPRING, "org.apache.commons.logging.."),
            new Layer("invalidation", SPRING, "io.lettuce..", "org.apache.commons.logging.."),
            new Layer("shared", SPRING, "io.lettuce..", "org.apache.commons.logging.."),
            new Layer(
                    "sql",
                    SPRING,
                    "javax.sql..",
                    "jakarta.persistence..",
                    "org.aopalliance..",
                    "org.hibernate..",
                    "org.apache.commons.logging.."),
            new Layer("hibernate", SPRING, "org.hibernate.."),
            new Layer("metrics", SPRING, "io.micrometer.."),
            new Layer("actuate", SPRING),
            new Layer(
                    "switching",
                    SPRING,
                    "com.github.benmanes.caffeine..",
                    "com.hazelcast..",
                    "javax.cache..",
                    "org.cache2k..",
                    "org.ehcache..",
                    "org.apache.commons.logging.."),
            new Layer("autoconfigure", ".."),
            new Layer("test", SPRING));

    record Layer(String name, List<String> libraries) {

        Layer(String name, String... libraries) {
            this(name, List.of(libraries));
        }

        String packages() {
            return "dev.lru." + name + "..";
        }
    }

    @ParameterizedTest
    @FieldSource("LAYERS")
    void usesOnlyItsLibrariesAndTheLayersBeforeIt(Layer layer) {
        List<String> allowed =
                new ArrayList<>(List.of("java..", "com.sun.management..", "org.w3c.dom..", "org.jspecify.."));
        allowed.addAll(layer.libraries());
        LAYERS.subList(0, LAYERS.indexOf(layer) + 1).forEach(earlier -> allowed.add(earlier.packages()));

        classes()
                .that()
                .resideInAPackage(layer.packages())
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed.toArray(String[]::new))
                .check(LIBRARY);
    }

    @Test
    void thePartsOfFreshnessReferToEachOtherInOneDirection() {
        List<String> parts = Stream.of(".probe", ".ledger", ".guard", ".transaction", "", ".spring")
                .map(part -> "dev.lru.freshness" + part)
                .toList();

        classes()
                .that()
                .resideInAPackage("dev.lru.freshness..")
                .should()
                .resideInAnyPackage(parts.toArray(String[]::new))
                .check(LIBRARY);
        for (int part = 0; part < parts.size() - 1; part++) {
            noClasses()
                    .that()
                    .resideInAPackage(parts.get(part))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(parts.subList(part + 1, parts.size()).toArray(String[]::new))
                    .check(LIBRARY);
        }
    }

    @Test
    void onlyFreshnessSeesTheInternalsOfTheEngine() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.lru.core..", "dev.lru.freshness..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.lru.core.internal..")
                .check(LIBRARY);
    }

    @Test
    void theEngineAsksFreshnessThroughOneInterface() {
        assertThat(LIBRARY.stream()
                        .filter(type -> type.getPackageName().startsWith("dev.lru.freshness"))
                        .flatMap(type -> type.getRawInterfaces().stream())
                        .filter(type -> type.getPackageName().equals("dev.lru.core.internal"))
                        .map(JavaClass::getSimpleName))
                .containsOnly("Guard");
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(LIBRARY.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    @Test
    void everyClassIsInALayer() {
        classes()
                .should()
                .resideInAnyPackage(LAYERS.stream().map(Layer::packages).toArray(String[]::new))
                .check(LIBRARY);
    }
}
