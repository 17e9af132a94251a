package dev.pista.app.ui.services;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the window remembers between runs.
 *
 * @param recent the projects opened last, newest first
 */
public record Settings(boolean dark, int fontSize, @Nullable Layout layout, List<Recent> recent) {
    public static final int DEFAULT_FONT_SIZE = 13;
    public static final Settings DEFAULTS = new Settings(false, DEFAULT_FONT_SIZE, null, List.of());

    private static final int MIN_FONT_SIZE = 8;
    private static final int MAX_FONT_SIZE = 32;
    private static final int MAX_RECENT = 12;

    public Settings {
        fontSize = Math.max(MIN_FONT_SIZE, Math.min(MAX_FONT_SIZE, fontSize));
        recent = List.copyOf(recent);
    }

    /** The window's place on the screen, and those of the Edit view's dividers as fractions of its width. */
    public record Layout(double x, double y, double width, double height, boolean maximized, List<Double> dividers) {
        public Layout {
            dividers = List.copyOf(dividers);
        }
    }

    /** A folder or file that was opened, with the names of the files that had tabs. */
    public record Recent(
            String path, List<String> tabs, @Nullable String selectedTab) {
        public Recent {
            // A path that this system cannot have marks the file as damaged.
            path = Path.of(path).toString();
            tabs = List.copyOf(tabs);
        }
    }

    public Optional<Recent> recent(Path path) {
        return recent.stream()
                .filter(entry -> entry.path().equals(path.toString()))
                .findFirst();
    }

    public Settings withDark(boolean other) {
        return new Settings(other, fontSize, layout, recent);
    }

    public Settings withFontSize(int other) {
        return new Settings(dark, other, layout, recent);
    }

    public Settings withLayout(Layout other) {
        return new Settings(dark, fontSize, other, recent);
    }

    public Settings withNewest(Recent newest) {
        Stream<Recent> others = without(newest.path()).recent().stream();
        return new Settings(
                dark,
                fontSize,
                layout,
                Stream.concat(Stream.of(newest), others).limit(MAX_RECENT).toList());
    }

    public Settings without(String path) {
        return new Settings(
                dark,
                fontSize,
                layout,
                recent.stream().filter(entry -> !entry.path().equals(path)).toList());
    }
}
