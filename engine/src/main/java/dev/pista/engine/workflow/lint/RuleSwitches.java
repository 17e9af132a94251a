package dev.pista.engine.workflow.lint;

import dev.pista.engine.source.script.Suggestions;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;

/** Which built-in rules run. A rule's own name beats {@code all}, and of two equals, disabling wins. */
public record RuleSwitches(List<String> enabled, List<String> disabled) {
    private static final String ALL = "all";

    /** Fails on a name that is no rule's. */
    public static RuleSwitches of(Config config) {
        return new RuleSwitches(names(config, ConfigKey.LINT_ENABLE), names(config, ConfigKey.LINT_DISABLE));
    }

    public boolean isOn(BuiltInRule rule) {
        if (disabled.contains(rule.label()) || enabled.contains(rule.label())) {
            return !disabled.contains(rule.label());
        }
        return !disabled.contains(ALL) && (enabled.contains(ALL) || rule.isOnByDefault());
    }

    static String unknown(String name, List<String> known) {
        return "unknown rule " + name
                + Suggestions.nearest(name, known)
                        .map(near -> " (did you mean " + near + "?)")
                        .orElse("");
    }

    private static List<String> names(Config config, ConfigKey key) {
        for (String name : config.list(key)) {
            if (!name.equals(ALL) && !BuiltInRule.labels().contains(name)) {
                throw new PistaException(key.key() + ": " + unknown(name, BuiltInRule.labels()));
            }
        }
        return config.list(key);
    }
}
