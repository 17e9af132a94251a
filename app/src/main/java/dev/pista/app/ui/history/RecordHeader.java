package dev.pista.app.ui.history;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import dev.pista.app.ui.controls.Labels;
import dev.pista.app.ui.controls.Tone;
import dev.pista.engine.apply.history.HistoryItem;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.plan.print.Words;
import javafx.scene.Node;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;

/** The top of a record: where it went and when, who ran it, from which files, and why. */
final class RecordHeader {
    private static final int MOST_FILES = 4;

    private RecordHeader() {}

    static VBox of(HistoryItem item, String where, Node... buttons) {
        HBox title =
                new HBox(Labels.styled(item.label(), "record-title"), RecordMarks.badge(item.status()), new Spacer());
        title.getChildren().addAll(buttons);
        title.getStyleClass().add("form-line");
        VBox header = new VBox(
                title,
                Labels.wrapped(where, Styles.TEXT_MUTED),
                Labels.wrapped(RecordMarks.time(item) + " · " + RecordMarks.summary(item), Styles.TEXT_MUTED));
        header.getStyleClass().addAll("report-header", "record-header");
        Provenance source = item.provenance();
        if (!source.person().isEmpty()) {
            String files = source.describeFiles().isEmpty() ? "" : ", from " + source.describeFiles();
            String names = source.uncommitted().isEmpty() ? "" : ": " + Words.list(source.uncommitted(), MOST_FILES);
            header.getChildren()
                    .add(Labels.note(
                            Feather.USER,
                            names.isEmpty() ? Tone.NEUTRAL : Tone.WARNING,
                            "Run by " + source.person() + files + names));
        }
        if (!source.note().isEmpty()) {
            header.getChildren().add(Labels.note(Feather.TAG, Tone.ACCENT, source.note()));
        }
        return header;
    }
}
