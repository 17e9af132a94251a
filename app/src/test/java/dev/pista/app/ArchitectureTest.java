package dev.pista.app;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The borders between the parts. It lives here because this module sees all of them. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/engine/testing/"))
            .importPackages("dev.pista");

    /** A class outside the layers fails the rule too, so there can be no ninth. */
    @Test
    void eachLayerOfTheEngineUsesOnlyThoseBeforeIt() {
        List<String> layers = List.of("text", "schema", "source", "database", "diff", "plan", "apply", "workflow");
        Architectures.LayeredArchitecture rule = Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitectureIgnoring("dev.pista.engine", "dev.pista.app..");
        for (String layer : layers) {
            rule = rule.layer(layer).definedBy("dev.pista.engine." + layer + "..");
        }
        for (int i = 0; i < layers.size(); i++) {
            rule = rule.whereLayer(layers.get(i))
                    .mayOnlyAccessLayers(layers.subList(0, i + 1).toArray(String[]::new));
        }
        rule.check(PRODUCT);
    }

    @Test
    void theEngineKnowsNoFrontEnd() {
        noClasses()
                .that()
                .resideInAPackage("dev.pista.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx..", "picocli..", "dev.pista.app..")
                .check(PRODUCT);
    }

    @Test
    void theEngineNeitherPrintsNorExits() {
        noClasses()
                .that()
                .resideInAPackage("dev.pista.engine..")
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .check(PRODUCT);
    }

    @Test
    void parseTreesStayInTheParser() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..engine.text..", "..engine.source..", "..workflow.edit..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.antlr..", "..text.grammar..")
                .check(PRODUCT);
    }

    /** The launcher puts those jars on the class path of lint and the window alone. */
    @Test
    void onlyRuleFilesUseCel() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..workflow.rulefiles..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.cel..")
                .check(PRODUCT);
    }

    @Test
    void frontEndsHoldNoSchemaLogic() {
        noClasses()
                .that()
                .resideInAPackage("dev.pista.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..plan.action..", "..schema.ddl..", "..text.syntax..", "..diff.spelling..")
                .check(PRODUCT);
    }

    @Test
    void theCommandLineKnowsNoJavaFx() {
        noClasses()
                .that()
                .resideInAPackage("..app.cli..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("javafx..")
                .check(PRODUCT);
    }

    @Test
    void viewModelsSeeNoControlsAndNoJdbc() {
        noClasses()
                .that()
                .haveNameMatching(".*ViewModel(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx.scene..", "javafx.stage..", "org.fxmisc..", "java.sql..")
                .check(PRODUCT);
    }

    /** A component that a hand-written {@code equals} forgets would be a change that no plan shows. */
    @Test
    void aRecordOfTheEngineComparesAllItsComponents() {
        List<JavaMethod> written = PRODUCT.stream()
                .filter(type -> type.isRecord() && type.getPackageName().startsWith("dev.pista.engine"))
                .map(type -> type.getMethod("equals", Object.class))
                .filter(equals -> !equals.getModifiers().contains(JavaModifier.FINAL))
                .toList();

        assertThat(written)
                .isNotEmpty()
                .allSatisfy(equals -> assertThat(equals.getFieldAccesses())
                        .as(equals.getFullName())
                        .extracting(JavaFieldAccess::getName)
                        .contains(Stream.of(equals.getOwner().reflect().getRecordComponents())
                                .map(RecordComponent::getName)
                                .toArray(String[]::new)));
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.pista.(**)").should().beFreeOfCycles().check(PRODUCT);
    }
}
