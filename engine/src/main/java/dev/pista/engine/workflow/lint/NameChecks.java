package dev.pista.engine.workflow.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Tokens;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The checks of the names that the files choose. */
final class NameChecks {
    /** A name is cut between characters, which take up to four bytes. */
    private static final int SHORTEST_CUT = Quoting.MAX_NAME_BYTES - 3;

    private static final Pattern SNAKE_CASE = Pattern.compile("[\\p{Ll}\\p{Lo}_][\\p{Ll}\\p{Lo}0-9_]*");

    private NameChecks() {}

    /** The model has the name as it is cut, so the text is asked. */
    static void tooLong(Inspection in) {
        forEachName(
                in, name -> name.length() * 3 >= SHORTEST_CUT && name.getBytes(UTF_8).length >= SHORTEST_CUT, id -> {
                    String text = in.textOf(id);
                    Tokens.of(text).stream()
                            .filter(token -> token.isName() && token.value().equals(id.name()))
                            .findFirst()
                            .map(token -> text.substring(token.start(), token.end()))
                            .filter(written -> !written.contains("&\""))
                            .map(written -> written.replaceAll("^\"|\"$", "")
                                    .replace("\"\"", "\"")
                                    .getBytes(UTF_8)
                                    .length)
                            .filter(bytes -> bytes > Quoting.MAX_NAME_BYTES)
                            .ifPresent(bytes -> in.report(
                                    id,
                                    "the name has " + bytes + " bytes, and PostgreSQL keeps "
                                            + Quoting.MAX_NAME_BYTES));
                });
    }

    static void snakeCase(Inspection in) {
        forEachName(in, name -> !SNAKE_CASE.matcher(name).matches(), id -> {
            // A policy's name is often a sentence, and no query holds it.
            if (id.kind() != Kind.POLICY) {
                in.report(id, "the name is not in snake_case");
            }
        });
    }

    static void reservedWord(Inspection in) {
        forEachName(in, Keywords::isReserved, id -> in.report(id, "the name is a reserved word"));
    }

    private static void forEachName(Inspection in, Predicate<String> suspect, Consumer<ObjectId> check) {
        Stream.concat(in.schema.objects().stream(), in.columns().stream())
                .map(SchemaObject::id)
                .filter(id -> suspect.test(id.name()) && isNamedByUser(id) && !in.declared.hasGeneratedName(id))
                .forEach(check);
    }

    /** These are also the kinds that {@code -- pista:lint-ignore} can stand above. */
    private static boolean isNamedByUser(ObjectId id) {
        return switch (id.kind()) {
            case TABLE, COLUMN, CONSTRAINT, INDEX, VIEW, TYPE, SEQUENCE, ROUTINE, TRIGGER, POLICY -> true;
            default -> false;
        };
    }
}
