package dev.pista.engine.plan.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.CaseFile;
import dev.pista.engine.text.SourceFile;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The schema before and after a change, for a {@link Mode} to judge. Most are a {@link CaseFile} under {@code cases/},
 * whose sections have the names of these components.
 *
 * @param setup runs first in both databases
 * @param before builds the starting database
 * @param after the schema file
 * @param reference builds the expected end state; {@code after}, unless PostgreSQL cannot load that
 * @param check a query that must be true in the end
 * @param options set by {@code --- args:}
 * @param expected a file expects changes, unless it says {@code --- expect: no-changes} or {@code either}
 * @param excuses why it cannot run in a mode, from {@code --- no-online:}, {@code --- no-reverse:}, {@code --- no-revert:} and {@code --- no-sync:}
 */
public record MigrationCase(
        String name,
        String setup,
        String before,
        String after,
        String reference,
        String check,
        PlanOptions options,
        int minVersion,
        Expected expected,
        Map<Mode, String> excuses) {

    public enum Expected {
        CHANGES,
        NO_CHANGES,
        EITHER
    }

    private static final Set<String> SECTIONS =
            Set.of("setup", "before", "after", "reference", "check", "args", "min-version", "expect");

    /** A pair that a test has made up. The check may be empty. */
    static MigrationCase of(String name, String before, String after, String check, PlanOptions options) {
        return new MigrationCase(name, "", before, after, after, check, options, 0, Expected.EITHER, Map.of());
    }

    /** The files under {@code cases/}, or those whose {@code folder/name} holds a match of {@code -Dcase=REGEX}. */
    static List<MigrationCase> files() {
        return CaseFile.matching(MigrationCase.class, "/cases").stream()
                .map(MigrationCase::read)
                .toList();
    }

    MigrationCase with(PlanOptions.Switch added) {
        Set<PlanOptions.Switch> switches = EnumSet.of(added);
        switches.addAll(options.switches());
        PlanOptions more = new PlanOptions(options.scope(), options.allowedDrops(), options.allowedObjects(), switches);
        return new MigrationCase(name, setup, before, after, reference, check, more, minVersion, expected, excuses);
    }

    ParsedFiles parse() {
        return new SchemaParser()
                .parse(List.of(new SourceFile(name, after)), options.scope().searchPath());
    }

    public static MigrationCase read(CaseFile file) {
        Map<String, String> sections = new HashMap<>(file.sections());
        Map<Mode, String> excuses = new EnumMap<>(Mode.class);
        for (Mode mode : EnumSet.complementOf(EnumSet.of(Mode.FORWARD))) {
            String reason = sections.remove(mode.excuseSetting());
            if (reason != null) {
                assertThat(reason)
                        .as("the reason for %s in %s", mode.excuseSetting(), file.name())
                        .isNotBlank();
                excuses.put(mode, reason);
            }
        }
        assertThat(sections.keySet())
                .as("the sections of " + file.name())
                .isSubsetOf(SECTIONS)
                .contains("after");
        Expected expected = Expected.valueOf(constant(file.get("expect", "changes")));
        String after = file.get("after", "");
        String reference = file.get("reference", after);
        return new MigrationCase(
                file.name(),
                file.get("setup", ""),
                file.get("before", expected == Expected.NO_CHANGES ? reference : ""),
                after,
                reference,
                file.get("check", ""),
                options(file.get("args", "")),
                Integer.parseInt(file.get("min-version", "0")),
                expected,
                excuses);
    }

    /** Every case runs as under {@code --allow-drop=all --manage-routine --manage-storage-param}. */
    private static PlanOptions options(String arguments) {
        List<String> schemas = List.of("public");
        Set<Scope.Managed> managed = EnumSet.of(Scope.Managed.ROUTINES, Scope.Managed.STORAGE_PARAMETERS);
        Set<DropKind> drops = DropKind.all();
        Set<PlanOptions.Switch> switches = EnumSet.noneOf(PlanOptions.Switch.class);
        Iterator<String> words = Pattern.compile("[\\s=]+")
                .splitAsStream(arguments)
                .filter(word -> !word.isEmpty())
                .iterator();
        while (words.hasNext()) {
            String flag = words.next();
            switch (flag) {
                case "-n", "--schemas" -> schemas = List.of(words.next().split(",", -1));
                case "--manage-grants" -> managed.add(Scope.Managed.GRANTS);
                case "--manage-all" -> managed.addAll(EnumSet.allOf(Scope.Managed.class));
                case "--allow-drop" ->
                    Stream.of(words.next().split(",", -1))
                            .filter(kind -> !kind.equals("all"))
                            .forEach(kind -> drops.add(DropKind.valueOf(constant(kind))));
                default -> switches.add(PlanOptions.Switch.valueOf(constant(flag.substring(2))));
            }
        }
        return new PlanOptions(Scope.of(schemas, managed), drops, Set.of(), switches);
    }

    private static String constant(String word) {
        return word.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    @Override
    public String toString() {
        return name;
    }
}
