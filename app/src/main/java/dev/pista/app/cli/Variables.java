package dev.pista.app.cli;

import dev.pista.engine.workflow.project.ConfigKey;
import java.util.Optional;

/** The environment variables that stand for options. */
final class Variables {
    private Variables() {}

    static Optional<String> of(String command, ConfigKey key) {
        String prefix = "PISTA_";
        if (command.equals("fmt")) {
            prefix = "PISTA_FMT_";
        } else if (command.equals("dump") && hasDumpPrefix(key)) {
            prefix = "PISTA_DUMP_";
        }
        return switch (key) {
            case RULES, FIX, LIST_RULES -> Optional.of("PISTA_LINT_" + key.name());
            case CONN_STRING -> Optional.of("PISTA_CONN_STR");
            case ENV, TARGET, SKIP_AFTER, ALLOW_SSH, SCHEMA_MAP, FORCE, SPLIT, OMIT_SCHEMA, SORT_BY_DEPS ->
                Optional.empty();
            default -> Optional.of(prefix + key.name());
        };
    }

    private static boolean hasDumpPrefix(ConfigKey key) {
        return key == ConfigKey.JSON || key == ConfigKey.EXPLAIN || key == ConfigKey.OMIT_PARTITION_CHILD_INDEX;
    }
}
