package dev.pista.engine.rehearse;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.files.SchemaFiles;
import dev.pista.engine.model.Scope;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A {@code .case} file. It opens with what must hold, and goes on in sections that start with {@code --- name}.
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
    private static final Pattern HEADING = Pattern.compile("^--- ([a-z-]+):?[ \\t]*(.*)\\n?", Pattern.MULTILINE);
    private static final Set<String> SECTIONS =
            Set.of("setup", "before", "after", "reference", "check", "args", "min-version", "expect");

    /** The cases under {@code cases/} whose {@code folder/name} holds a match of the pattern. */
    static List<MigrationCase> matching(Pattern pattern) throws IOException, URISyntaxException {
        Path root = Path.of(
                requireNonNull(MigrationCase.class.getResource("/cases")).toURI());
        try (Stream<Path> files = Files.walk(root)) {
            return files.map(file -> root.relativize(file).toString().replace('\\', '/'))
                    .filter(file -> file.endsWith(".case"))
                    .map(file -> file.substring(0, file.length() - ".case".length()))
                    .filter(name -> pattern.matcher(name).find())
                    .sorted()
                    .map(name -> parse(
                            name,
                            SchemaFiles.read(root.resolve(name + ".case"), name).text()))
                    .toList();
        }
    }

    private static MigrationCase parse(String name, String text) {
        Map<String, String> sections = new HashMap<>();
        List<MatchResult> headings = HEADING.matcher(text).results().toList();
        for (int i = 0; i < headings.size(); i++) {
            MatchResult heading = headings.get(i);
            String body = text.substring(
                    heading.end(), i + 1 < headings.size() ? headings.get(i + 1).start() : text.length());
            sections.put(
                    heading.group(1),
                    heading.group(2).isBlank() ? body : heading.group(2).strip());
        }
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
