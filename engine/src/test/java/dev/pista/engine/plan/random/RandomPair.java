package dev.pista.engine.plan.random;

import dev.pista.engine.plan.steps.MigrationCase;
import dev.pista.engine.testing.CaseFile;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A schema with rows and a second one that those rows fit, as the text of a case file.
 *
 * @param decisions those that it follows from, in the order in which they were asked for, except the simplest
 */
record RandomPair(String text, Map<String, Decision> decisions) {
    static RandomPair of(Decision.Source source, int version) {
        Map<String, Decision> decisions = new LinkedHashMap<>();
        Decision.Source recording = (key, odds) -> decisions.computeIfAbsent(key, absent -> source.decide(key, odds));
        Script before = new Script(new Choices(recording, Decision::before), version, null);
        new RandomSchema(before).write();
        Script after = new Script(new Choices(recording, Decision::after), version, before);
        new RandomSchema(after).write();
        String arguments = "--manage-all --allow-drop=extension,schema"
                + ((before.text() + after.text()).contains("CREATE SCHEMA") ? " --schemas=public,app,app_x,App_X" : "")
                + after.choices.maybe("switch", 0.15, " --bulk-alter", " --bulk-alter", " --not-null-via-check");
        decisions.values().removeIf(Decision.SIMPLEST::equals);
        String text = "--- args: %s\n--- before\n%s--- after\n%s--- check\nSELECT %s;\n"
                .formatted(arguments, before.text(), after.text(), String.join("\n   AND ", after.checks()));
        return new RandomPair(text.replace("\n\n", "\n").replace(" \n", "\n"), decisions);
    }

    /** The pair that follows from these decisions, and from the simplest for all others. */
    static RandomPair of(Map<String, Decision> decisions, int version) {
        return of((key, odds) -> decisions.getOrDefault(key, Decision.SIMPLEST), version);
    }

    RandomPair online() {
        return new RandomPair(text.replace("--- args:", "--- args: --online"), decisions);
    }

    MigrationCase asCase(String name) {
        return MigrationCase.read(CaseFile.parse(name, "--- expect: either\n" + text));
    }
}
