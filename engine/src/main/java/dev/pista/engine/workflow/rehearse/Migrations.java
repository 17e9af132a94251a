package dev.pista.engine.workflow.rehearse;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.source.files.SchemaFiles;
import dev.pista.engine.text.SourceFile;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the scripts of a folder of migrations, in the layouts of the common tools, and puts them in version order. */
final class Migrations {
    private static final Pattern VERSION = Pattern.compile("[vV]?(\\d++(?:[._-]\\d++)*+)");
    private static final Pattern FLYWAY = Pattern.compile("(V\\d[\\d._]*|R)__.*");
    private static final Pattern UNDO_FILE =
            Pattern.compile("(?i:(.*\\.)?(down|undo|rollback)\\.sql|\\d+\\.undo\\..*)|U\\d[\\d._]*__.*");
    private static final Set<String> UNDO_FOLDERS = Set.of("down", "revert", "rollback", "undo", "verify");

    /** The lines that goose, sql-migrate, dbmate and tern put before each direction of a migration. */
    private static final Pattern UP =
            Pattern.compile("(?i)--\\s*(\\+goose\\s+up|\\+migrate\\s+up|migrate:up)\\b.*", Pattern.DOTALL);

    private static final Pattern DOWN = Pattern.compile(
            "(?i)--\\s*(\\+goose\\s+down|\\+migrate\\s+down|migrate:down|-- create above / drop below)\\b.*",
            Pattern.DOTALL);

    private Migrations() {}

    /** The scripts in and under a folder, in the order to run them. Those that undo a migration are among them. */
    static List<Path> inOrder(Path folder) {
        return SchemaFiles.list(folder).stream()
                .map(folder::relativize)
                .sorted(Comparator.comparing(Migrations::sortKey).thenComparing(Path::toString))
                .toList();
    }

    /** Whether a script, named from its folder, undoes a migration rather than making one. */
    static boolean isUndo(Path script) {
        List<String> parts = parts(script);
        return UNDO_FILE.matcher(parts.get(parts.size() - 1)).matches()
                || parts.stream().anyMatch(UNDO_FOLDERS::contains);
    }

    /** The script with its down section blanked out, so that the other lines keep their numbers. */
    static SourceFile upwards(SourceFile script) {
        StringBuilder text = new StringBuilder();
        boolean down = false;
        for (String line : script.text().split("(?<=\n)", -1)) {
            down = DOWN.matcher(line).matches() || (down && !UP.matcher(line).matches());
            text.append(down ? line.replaceAll("[^\r\n]", "") : line);
        }
        return script.withText(text.toString());
    }

    /** Flyway goes by the file's name alone. Otherwise each folder on the way counts, and then the file. */
    private static String sortKey(Path script) {
        List<String> parts = parts(script);
        String file = parts.get(parts.size() - 1);
        return FLYWAY.matcher(file).matches()
                ? nameKey(file)
                : parts.stream().map(Migrations::nameKey).collect(joining("\0"));
    }

    /** Names with a version come first. Numbers are padded so that they sort by value, and 1 comes before 1.1. */
    private static String nameKey(String name) {
        Matcher version = VERSION.matcher(name);
        String ordered = version.lookingAt()
                ? "a" + version.group(1).replaceAll("\\D", ".") + " " + name.substring(version.end())
                : "b" + name;
        return Pattern.compile("\\d+")
                .matcher(ordered)
                .replaceAll(number -> "0".repeat(Math.max(0, 32 - number.group().length())) + number.group());
    }

    private static List<String> parts(Path path) {
        return IntStream.range(0, path.getNameCount())
                .mapToObj(i -> path.getName(i).toString())
                .toList();
    }
}
