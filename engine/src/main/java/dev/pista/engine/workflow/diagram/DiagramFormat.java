package dev.pista.engine.workflow.diagram;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pista.engine.plan.print.Words;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The forms in which a diagram can be saved. */
public enum DiagramFormat {
    SVG("SVG", "svg"),
    PNG("PNG", "png"),
    MERMAID("Mermaid", "mmd");

    /** Mermaid's default {@code maxTextSize}. */
    private static final int MOST_MERMAID_CHARS = 50_000;

    private final String label;
    private final String extension;

    DiagramFormat(String label, String extension) {
        this.label = label;
        this.extension = extension;
    }

    /** The format that a file's name asks for. */
    public static Optional<DiagramFormat> ofFile(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return Stream.of(values())
                .filter(format -> name.endsWith("." + format.extension))
                .findFirst();
    }

    public String label() {
        return label;
    }

    public String extension() {
        return extension;
    }

    /** It lays the diagram out, so it is not for a thread that must not wait. */
    public byte[] write(Diagram diagram) {
        return switch (this) {
            case SVG -> SvgSurface.of(new Poster(DiagramLayout.of(diagram))).getBytes(UTF_8);
            case PNG -> PngSurface.of(new Poster(DiagramLayout.of(diagram)));
            case MERMAID -> Mermaid.of(diagram).getBytes(UTF_8);
        };
    }

    /** Why what {@link #write} gave may not be of use, if there is a reason. */
    public Optional<String> warning(byte[] written) {
        return this == MERMAID && written.length > MOST_MERMAID_CHARS
                ? Optional.of("Mermaid draws at most " + Words.number(MOST_MERMAID_CHARS)
                        + " characters unless its maxTextSize is raised; draw fewer tables, or use SVG")
                : Optional.empty();
    }
}
