package dev.pista.engine.plan.rewrite;

import dev.pista.engine.text.Quoting;
import java.util.List;
import java.util.stream.Stream;

/** {@code DO} blocks, which let one step hold several statements. */
final class Blocks {
    private Blocks() {}

    static String of(List<String> statements) {
        return "DO " + Quoting.dollarQuoted("\nBEGIN\n" + String.join("\n", statements) + "\nEND\n") + ";";
    }

    /** A saved plan or a script that is run again passes over what the first run has made. */
    static String unless(String done, List<String> statements) {
        return of(Stream.concat(Stream.of("IF " + done + " THEN RETURN; END IF;"), statements.stream())
                .toList());
    }
}
