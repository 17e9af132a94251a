package dev.pista.engine.workflow.diagram;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Name;
import dev.pista.engine.workflow.sync.Status;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a diagram as Mermaid's {@code erDiagram}, which Mermaid lays out itself. */
final class Mermaid {
    private final Diagram diagram;
    private final Map<Name, String> ids = new HashMap<>();
    private final StringBuilder text = new StringBuilder("erDiagram\n");

    private Mermaid(Diagram diagram) {
        this.diagram = diagram;
    }

    static String of(Diagram diagram) {
        return new Mermaid(diagram).write();
    }

    private String write() {
        Set<String> taken = new HashSet<>();
        for (TableBox table : diagram.tables().stream()
                .sorted(Comparator.comparing(TableBox::name))
                .toList()) {
            // The prefix keeps a name from being one of Mermaid's keywords.
            String id = "t_" + diagram.label(table.name()).replaceAll("\\W", "_");
            while (!taken.add(id)) {
                id += "_";
            }
            ids.put(table.name(), id);
            entity(id, table);
        }
        diagram.links().forEach(this::relationship);
        return text.toString();
    }

    private void entity(String id, TableBox table) {
        List<String> remarks = new ArrayList<>(
                table.status() == Status.IDENTICAL
                        ? List.of()
                        : List.of(table.status().label()));
        table.alerts().forEach(alert -> remarks.add(alert.text()));
        String title = diagram.label(table.name()) + (remarks.isEmpty() ? "" : " (" + String.join(", ", remarks) + ")");
        text.append("  ").append(id).append('[').append(quoted(title)).append("] {\n");
        table.lines().forEach(line -> attribute(line, table.status() == Status.CHANGED));
        table.notes()
                .forEach(note -> text.append("    note _ ").append(quoted(note)).append('\n'));
        text.append("  }\n");
    }

    /** A type and a name must be plain words, so what cannot be said in them goes into the comment. */
    private void attribute(TableBox.Line line, boolean withStatus) {
        String type = word(line.detail().replaceFirst(", .*", "").replaceFirst(".* → ", ""), "[^\\w()\\[\\]]");
        String name = word(line.name(), "\\W");
        List<String> remarks = new ArrayList<>();
        if (withStatus && line.status() != Status.IDENTICAL) {
            remarks.add(line.status().label());
        }
        if (!name.equals(line.name())) {
            remarks.add(line.name());
        }
        if (!type.equals(line.detail()) && !line.detail().isEmpty()) {
            remarks.add(line.detail());
        }
        String keys = line.primaryKey()
                ? line.references() == null ? " PK" : " PK, FK"
                : line.references() == null ? "" : " FK";
        text.append("    " + type + " " + name + keys
                + (remarks.isEmpty() ? "" : " " + quoted(String.join(", ", remarks))) + "\n");
    }

    private void relationship(Diagram.Link link) {
        boolean inherits = link.form() == Diagram.Link.Form.INHERITANCE;
        String line = (link.form() == Diagram.Link.Form.MANY_TO_ONE ? "}o" : "|o")
                + (inherits ? ".." : "--")
                + (link.optional() ? "o|" : "||");
        String label = (inherits ? "inherits" : link.fromColumn())
                + (link.status() == Status.IDENTICAL ? "" : " (" + link.status().label() + ")");
        text.append("  " + ids.get(link.from()) + " " + line + " " + ids.get(link.to()) + " : " + quoted(label) + "\n");
    }

    private static String word(String text, String forbidden) {
        String word = text.replaceAll(forbidden, "_");
        return word.matches("(?i)(?!(pk|fk|uk)\\b)[a-z_].*") ? word : "_" + word;
    }

    /** Mermaid reads HTML, Markdown and directives in a string, so each character that could be one becomes an entity code. */
    private static String quoted(String text) {
        return text.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || " .,()_→…".indexOf(c) >= 0
                        ? Character.toString(c)
                        : "#" + (Character.isISOControl(c) ? 0xFFFD : c) + ";")
                .collect(joining("", "\"", "\""))
                .replaceAll("(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])", "#95;")
                .replaceAll("(?i)(direction) ", "$1#32;");
    }
}
