package dev.pista.engine.workflow.lint;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A rule that {@code lint-enable}, {@code lint-disable} and {@code -- pista:lint-ignore} can name. */
public sealed interface BuiltInRule permits LintRule, AdviceRule {
    String name();

    /** What goes wrong if the rule is broken. */
    String reason();

    boolean isOnByDefault();

    /** {@code fk-needs-index} */
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    static List<String> labels() {
        return Stream.<BuiltInRule>concat(Stream.of(LintRule.values()), Stream.of(AdviceRule.values()))
                .map(BuiltInRule::label)
                .toList();
    }
}
