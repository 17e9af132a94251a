package dev.pista.engine.testing;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.source.files.SchemaFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A {@code .case} file. It opens with what must hold, and goes on in sections that start with {@code --- name}. */
public record CaseFile(String name, Map<String, String> sections) {
    private static final Pattern HEADING = Pattern.compile("^--- ([a-z-]+):?[ \\t]*(.*)\\n?", Pattern.MULTILINE);

    /** The files in a resource folder whose name holds a match of {@code -Dcase=REGEX}, or all without it. There must be one. */
    public static List<CaseFile> matching(Class<?> test, String folder) {
        Pattern pattern = Pattern.compile(System.getProperty("case", ""));
        Path root = Path.of(URI.create(requireNonNull(test.getResource(folder)).toString()));
        try (Stream<Path> files = Files.walk(root)) {
            List<CaseFile> cases = files.map(
                            file -> root.relativize(file).toString().replace('\\', '/'))
                    .filter(file -> file.endsWith(".case"))
                    .map(file -> file.substring(0, file.length() - ".case".length()))
                    .filter(name -> pattern.matcher(name).find())
                    .sorted()
                    .map(name -> parse(
                            name,
                            SchemaFiles.read(root.resolve(name + ".case"), name).text()))
                    .toList();
            assertThat(cases).as("matching cases").isNotEmpty();
            return cases;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static CaseFile parse(String name, String text) {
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
        return new CaseFile(name, sections);
    }

    public String get(String section, String absent) {
        return sections.getOrDefault(section, absent);
    }
}
