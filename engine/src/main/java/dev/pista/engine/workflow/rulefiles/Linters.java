package dev.pista.engine.workflow.rulefiles;

import dev.pista.engine.workflow.lint.BuiltInLinter;
import dev.pista.engine.workflow.lint.Linter;
import dev.pista.engine.workflow.lint.RuleSwitches;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Chooses the rules that a config asks for. */
public final class Linters {
    private Linters() {}

    /** Those of the rule files if it names any, and otherwise the built-in ones. Only then is CEL loaded. */
    public static Linter of(Config config, Path folder, Consumer<String> debug) {
        return config.isOn(ConfigKey.RULES)
                ? new RuleFileLinter(
                        folder,
                        config.list(ConfigKey.RULES).stream()
                                .map(Config::expandHome)
                                .toList(),
                        debug)
                : new BuiltInLinter(RuleSwitches.of(config));
    }
}
