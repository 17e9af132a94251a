package dev.pista.app.ui.controls;

import dev.pista.engine.workflow.edit.Highlight;
import dev.pista.engine.workflow.edit.Highlighting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.fxmisc.richtext.model.StyleSpans;
import org.fxmisc.richtext.model.StyleSpansBuilder;

/** SQL as runs of text, each with the style class that colours it. */
public final class SqlStyles {

    private SqlStyles() {}

    /** A run of text. The style class is empty for what stays plain. */
    public record Run(int start, int end, String styleClass) {}

    /** Empty for what stays plain. */
    public static String styleClass(Highlight.Style style) {
        return switch (style) {
            case KEYWORD -> "sql-keyword";
            case TYPE -> "sql-type";
            case STRING -> "sql-string";
            case NUMBER -> "sql-number";
            case COMMENT -> "sql-comment";
            case DIRECTIVE -> "sql-directive";
            case TERMINATOR -> "";
        };
    }

    /** Runs that cover the whole text. */
    public static List<Run> runs(String sql) {
        List<Run> runs = new ArrayList<>();
        int at = 0;
        for (Highlight highlight : Highlighting.of(sql)) {
            String styleClass = styleClass(highlight.style());
            if (!styleClass.isEmpty()) {
                if (at < highlight.start()) {
                    runs.add(new Run(at, highlight.start(), ""));
                }
                runs.add(new Run(highlight.start(), highlight.end(), styleClass));
                at = highlight.end();
            }
        }
        runs.add(new Run(at, sql.length(), ""));
        return runs;
    }

    public static StyleSpans<Collection<String>> spans(String sql) {
        StyleSpansBuilder<Collection<String>> spans = new StyleSpansBuilder<>();
        for (Run run : runs(sql)) {
            spans.add(run.styleClass().isEmpty() ? List.of() : List.of(run.styleClass()), run.end() - run.start());
        }
        return spans.create();
    }
}
