package dev.pista.engine.rehearse;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.model.Scope;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.testing.CaseFile;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A {@link CaseFile} with the schema before and after a change.
 *
 * @param setup runs first in both databases
 * @param before builds the starting database
 * @param after the schema file
 * @param reference builds the expected end state; {@code after}, unless PostgreSQL cannot load that
 * @param check a query that must be true in the end
 * @param noChanges set by {@code --- expect: no-changes}
 */
record MigrationCase(
        String name,
        String setup,
        String before,
        String after,
        String reference,
        String check,
        PlanOptions options,
        int minVersion,
        boolean noChanges) {

    private static final Set<String> SECTIONS =
            Set.of("setup", "before", "after", "reference", "check", "args", "min-version", "expect");

    /** The cases under {@code cases/} whose {@code folder/name} holds a match of {@code -Dcase=REGEX}, or else of the usual pattern. */
    static List<MigrationCase> matching(String usual) {
        return CaseFile.matching(MigrationCase.class, "/cases", usual).stream()
                .map(file -> parse(file.name(), file.sections()))
                .toList();
    }

    private static MigrationCase parse(String name, Map<String, String> sections) {
        assertThat(sections.keySet())
                .as("the sections of " + name)
                .isSubsetOf(SECTIONS)
                .contains("after");
        boolean noChanges = "no-changes".equals(sections.get("expect"));
        String after = requireNonNull(sections.get("after"));
        String reference = sections.getOrDefault("reference", after);
        return new MigrationCase(
                name,
                sections.getOrDefault("setup", ""),
                sections.getOrDefault("before", noChanges ? reference : ""),
                after,
                reference,
                sections.getOrDefault("check", ""),
                options(sections.getOrDefault("args", "")),
                Integer.parseInt(sections.getOrDefault("min-version", "0")),
                noChanges);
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
