package dev.pista.app.ui.controls;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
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

    /** Runs that cover the whole text. */
    public static List<Run> runs(String sql) {
        List<Run> runs = new ArrayList<>();
        int at = 0;
        for (Token token : Tokens.of(sql)) {
            if (token.type() == Token.Type.WORD && Keywords.isReserved(token.value())) {
                runs.add(new Run(at, token.start(), ""));
                runs.add(new Run(token.start(), token.end(), "sql-keyword"));
                at = token.end();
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
