package dev.pista.app.ui.problems;

import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.lint.Finding;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A row of the list. */
sealed interface Problem {
    @Nullable
    Position position();

    String message();

    /** An error or a warning. */
    record Reported(Diagnostic diagnostic) implements Problem {
        @Override
        public @Nullable Position position() {
            return diagnostic.position();
        }

        @Override
        public String message() {
            return diagnostic.message();
        }
    }

    /** A finding of lint or advice. */
    record Found(Finding finding) implements Problem {
        @Override
        public @Nullable Position position() {
            return finding.position();
        }

        @Override
        public String message() {
            String object = finding.object();
            return object.substring(0, 1).toUpperCase(Locale.ROOT) + object.substring(1) + ": " + finding.message();
        }
    }
}
