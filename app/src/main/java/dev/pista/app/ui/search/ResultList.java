package dev.pista.app.ui.search;

import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Lists;
import dev.pista.app.ui.controls.Tone;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ListView;
import javafx.scene.control.OverrunStyle;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import javafx.scene.text.Text;
import javafx.scene.text.TextFlow;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** Results under the names of their files. A click or Enter goes to one. */
final class ResultList extends ListView<ResultList.Row> {
    private static final int MOST_CHARS_BEFORE = 36;
    private static final int MOST_CHARS = 90;

    /** A heading stands for the first hit of its file. */
    record Row(Hit hit, boolean heading) {}

    ResultList(ResultsViewModel model) {
        getStyleClass().addAll("card-list", "result-list");
        setAccessibleText("Results");
        setPlaceholder(new Label());
        Lists.showCards(
                this, row -> row.heading() ? heading(row.hit()) : line(row.hit()), row -> model.open(row.hit()));
        model.shown.addListener((property, before, results) -> getItems().setAll(rows(results.hits())));
    }

    private static List<Row> rows(List<Hit> hits) {
        List<Row> rows = new ArrayList<>();
        String file = "";
        for (Hit hit : hits) {
            if (!hit.position().file().equals(file)) {
                file = hit.position().file();
                rows.add(new Row(hit, true));
            }
            rows.add(new Row(hit, false));
        }
        return rows;
    }

    private static Node heading(Hit hit) {
        Label file = Labels.styled(hit.position().file(), "result-file");
        file.setGraphic(new FontIcon(Feather.FILE_TEXT));
        file.setTextOverrun(OverrunStyle.LEADING_ELLIPSIS);
        file.setMnemonicParsing(false);
        file.setAccessibleText(hit.position().file());
        return file;
    }

    private static Node line(Hit hit) {
        String before = hit.before().stripLeading();
        TextFlow code = new TextFlow(
                text(
                        before.length() > MOST_CHARS_BEFORE
                                ? "…" + before.substring(before.length() - MOST_CHARS_BEFORE)
                                : before,
                        "result-context"),
                text(cut(hit.found()), hit.replaces() ? "result-removed" : "result-found"),
                text(hit.found().isEmpty() || hit.inserted().isEmpty() ? "" : " ", "result-context"),
                text(cut(hit.inserted()), "result-inserted"),
                text(cut(hit.after()), "result-context"));
        VBox body = new VBox(code);
        if (!hit.remark().isEmpty()) {
            body.getChildren()
                    .add(
                            hit.doubtful()
                                    ? Labels.note(Feather.ALERT_TRIANGLE, Tone.WARNING, hit.remark())
                                    : Labels.styled(hit.remark(), "result-remark"));
        }
        body.setMinWidth(0);
        HBox.setHgrow(body, Priority.ALWAYS);
        HBox line = new HBox(Labels.styled(String.valueOf(hit.position().line()), "result-number"), body);
        line.getStyleClass().add("result-line");
        line.setAccessibleText("Line " + hit.position().line() + ": " + before + hit.found()
                + (hit.replaces() ? " becomes " + hit.inserted() : "") + hit.after() + " " + hit.remark());
        return line;
    }

    private static String cut(String text) {
        return text.length() > MOST_CHARS ? text.substring(0, MOST_CHARS) + "…" : text;
    }

    private static Text text(String words, String styleClass) {
        Text text = new Text(words);
        text.getStyleClass().add(styleClass);
        return text;
    }
}
