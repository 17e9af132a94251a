package dev.pista.app.ui.controls;

import java.util.ArrayList;
import java.util.List;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;

/** A short piece of highlighted SQL that wraps. For long or selectable text, see {@link SqlArea}. */
public final class SqlText extends TextFlow {
    public SqlText(String sql) {
        getStyleClass().add("sql-text");
        setSql(sql);
    }

    public void setSql(String sql) {
        List<Text> texts = new ArrayList<>();
        for (SqlStyles.Run run : SqlStyles.runs(sql)) {
            Text text = new Text(sql.substring(run.start(), run.end()));
            text.getStyleClass().add("text");
            if (!run.styleClass().isEmpty()) {
                text.getStyleClass().add(run.styleClass());
            }
            texts.add(text);
        }
        getChildren().setAll(texts);
        setAccessibleText(sql);
    }
}
