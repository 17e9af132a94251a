package dev.pista.engine.diff;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names in a statement that is not read, in its strings, and in the bodies of the routines that it calls. */
final class UnreadText {
    private static final String LETTER = "[\\w\\P{ASCII}]";
    private static final Pattern WORD = Pattern.compile(LETTER + "++");
    private static final Pattern CALL = Pattern.compile("(?<!" + LETTER + ")(" + LETTER + "++)\"?\\s*+\\(");
    /** A routine that is called for its effect. */
    private static final Pattern COMMAND =
            Pattern.compile("(?:^\\s*+select|\\bperform|\\bcall)\\s++(?:\\*\\s*+from\\s++)?(?:[\\w\"]++\\.)?\"?("
                    + LETTER + "++)\"?\\s*+\\(");
    /** The known part of a name that is put together with {@code format} or {@code ||}. */
    private static final Pattern PREFIX =
            Pattern.compile("(?<![%$])(?<!" + LETTER + ")(" + LETTER + "++)(?:%[\\d$]*+[si]|'++\\s*+\\|\\|)");

    private static final Pattern SUFFIX = Pattern.compile("(?:%[\\d$]*+[si]|\\|\\|\\s*+'++)(" + LETTER + "++)");
    private static final Pattern EXECUTE = Pattern.compile("\\bexecute\\b(?!\\s+(function|procedure|on)\\b)");
    private static final Pattern UNNAMED_COLUMN =
            Pattern.compile("\\badd\\s++((column|attribute)\\s++)?(if not exists\\s++)?\"?[%']");
    private static final Set<String> WITHOUT_EFFECT = Keywords.words("""
            format count exists pg_sleep pg_notify set_config setval nextval pg_advisory_lock pg_advisory_xact_lock
            coalesce max min""");

    private final UnreadStatement statement;
    private final String text;
    private final Set<String> words = new HashSet<>();
    private final List<String> prefixes;
    private final List<String> suffixes;
    private final boolean dynamic;
    private final boolean opaque;
    private final boolean addsUnnamedColumns;

    /** The routines are those of the files and of the database, by their names in lower case. */
    UnreadText(UnreadStatement statement, Map<String, List<Routine>> routines) {
        this.statement = statement;
        List<String> parts = new ArrayList<>(List.of(statement.text().toLowerCase(Locale.ROOT)));
        Set<String> called = new HashSet<>();
        boolean callsUnknown = false;
        for (int i = 0; i < parts.size(); i++) {
            for (String name : found(CALL, parts.get(i))) {
                if (called.add(name)) {
                    routines.getOrDefault(name, List.of()).forEach(routine -> parts.add(body(routine)));
                }
            }
            callsUnknown |= found(COMMAND, parts.get(i)).stream()
                    .anyMatch(name -> !routines.containsKey(name) && !WITHOUT_EFFECT.contains(name));
        }
        text = String.join("\n", parts);
        // In an escape string, a name may follow \n with no space between.
        WORD.matcher(text + " " + text.replaceAll("\\\\[nrt]", " "))
                .results()
                .forEach(word -> words.add(Quoting.truncate(word.group(), Quoting.MAX_NAME_BYTES)));
        dynamic = statement.form() == UnreadStatement.Form.GENERATOR
                || EXECUTE.matcher(text).find();
        opaque = callsUnknown
                && statement.form() != UnreadStatement.Form.GENERATOR
                && statement.form() != UnreadStatement.Form.QUERY;
        addsUnnamedColumns = dynamic && UNNAMED_COLUMN.matcher(text).find();
        prefixes = dynamic ? found(PREFIX, text) : List.of();
        suffixes = dynamic ? found(SUFFIX, text) : List.of();
    }

    private static String body(Routine routine) {
        return (routine.body() instanceof Routine.Source source
                        ? source.text()
                        : ((Routine.Standard) routine.body()).text().sql())
                .toLowerCase(Locale.ROOT);
    }

    private static List<String> found(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .toList();
    }

    Position position() {
        return statement.position();
    }

    /** Whether it can have made or changed any object. */
    boolean counts() {
        return switch (statement.form()) {
            case CODE, GENERATOR -> true;
            case QUERY -> has("create", "alter") || (has("into") && !has("insert", "merge"));
            case EXECUTED ->
                opaque || has("create", "add", "enable", "force", "grant", "revoke") || (has("alter") && has("set"));
            case PRE_SQL, BLANK_FILE -> false;
        };
    }

    boolean has(String... keywords) {
        return Arrays.stream(keywords).anyMatch(words::contains);
    }

    /** Whether it runs SQL that it puts together. */
    boolean isDynamic() {
        return dynamic;
    }

    /** Whether it calls a routine whose body is not known, such as an extension's. */
    boolean isOpaque() {
        return opaque;
    }

    /** Whether it adds columns or attributes whose names it works out as it runs. */
    boolean addsUnnamedColumns() {
        return addsUnnamedColumns;
    }

    /** Whether it holds the name, or puts together names that start or end like it. */
    boolean names(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        if (!WORD.matcher(lower).matches()) {
            return Stream.of(lower, lower.replace("\"", "\"\""), lower.replace("'", "''"))
                    .anyMatch(text::contains);
        }
        return words.contains(lower)
                || prefixes.stream().anyMatch(lower::startsWith)
                || suffixes.stream().anyMatch(lower::endsWith);
    }

    /** Whether it names the relation, or runs SQL on those that it finds in the catalog. */
    boolean reaches(Name relation) {
        return names(relation.name()) || (dynamic && has("pg_tables", "pg_class", "pg_views", "information_schema"));
    }
}
