package dev.pista.engine.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.text.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Scripts that use most of the grammar. Each name starts with the first major version that can run the script. */
public final class Scripts {
    public static final List<String> SEARCH_PATH = List.of("public");

    private Scripts() {}

    public static List<String> names() {
        return List.of("14-types", "14-tables", "14-families", "14-code", "14-tools", "15-newer", "18-newest");
    }

    public static String text(String name) {
        try (InputStream in = Scripts.class.getResourceAsStream(name + ".sql")) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ParsedFiles parse(String sql) {
        return new SchemaParser().parse(List.of(new SourceFile("schema.sql", sql)), SEARCH_PATH);
    }

    /** What a text declares, which must have no errors. */
    public static Declarations declared(String sql) {
        Declarations declared = parse(sql).declarations();
        assertThat(declared.errors()).isEmpty();
        return declared;
    }

    /** Each diagnostic as {@code E 3:5 message} or {@code W 3:5 message}. */
    public static List<String> diagnostics(String sql) {
        return parse(sql).diagnostics().stream()
                .map(found -> (found.isError() ? "E " : "W ") + found.position().line() + ":"
                        + found.position().column() + " " + found.message())
                .toList();
    }
}
