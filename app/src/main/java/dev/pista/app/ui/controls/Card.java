package dev.pista.app.ui.controls;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.text.Position;
import java.util.function.Consumer;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Hyperlink;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;

/** An entry of a list: a mark in the margin, a headline with room for a status or a button, and details below. */
public class Card extends HBox {
    private static final int MAX_SQL_LINES = 12;
    private static final int MAX_SQL_CHARS = 900;

    private final HBox headline = new HBox();
    private final VBox body = new VBox(headline);

    @SuppressWarnings("this-escape") // It calls only methods of HBox, which no card overrides.
    public Card(Node mark, String title) {
        getStyleClass().add("entry");
        headline.getStyleClass().add("entry-headline");
        body.getStyleClass().add("entry-body");
        StackPane margin = new StackPane(mark);
        margin.getStyleClass().add("entry-margin");
        margin.setMinWidth(USE_PREF_SIZE);
        Label label = Labels.wrapped(title, "entry-title");
        label.setMaxWidth(Double.MAX_VALUE);
        setHgrow(label, Priority.ALWAYS);
        headline.getChildren().add(label);
        setHgrow(body, Priority.ALWAYS);
        body.setMinWidth(0);
        getChildren().addAll(margin, body);
        setAccessibleText(title);
    }

    /** An icon for the margin. */
    public static Node mark(Ikon icon, Tone tone) {
        FontIcon sign = tone.on(new FontIcon(icon));
        sign.getStyleClass().add("toned");
        StackPane mark = new StackPane(sign);
        mark.getStyleClass().add("entry-mark");
        return mark;
    }

    /** A card whose mark is an icon in the tone's colour. */
    public static Card marked(Ikon icon, Tone tone, String title) {
        return new Card(mark(icon, tone), title);
    }

    /** Adds a line of plain words, and returns this card. */
    public final Card withText(String text) {
        addDetail(Labels.wrapped(text, "entry-text"));
        setAccessibleText(getAccessibleText() + ". " + text);
        return this;
    }

    /** Adds a status or a button at the end of the headline. */
    public final void addTrailing(Node node) {
        if (node instanceof Label label) {
            label.setMinWidth(USE_PREF_SIZE);
        }
        headline.getChildren().add(node);
    }

    public final void addDetail(Node node) {
        body.getChildren().add(node);
    }

    /** Adds a link to a place in the files, if there is one, and returns this card. */
    public final Card withPlace(@Nullable Position position, Consumer<Position> show) {
        if (position != null) {
            Hyperlink link = new Hyperlink(Labels.shortPlace(position));
            link.setMnemonicParsing(false);
            link.setOnAction(event -> show.accept(position));
            addDetail(link);
        }
        return this;
    }

    /** Adds a statement. A long one is cut, with a link that shows the whole. */
    public final void addSql(String sql) {
        String start = sql.substring(0, Math.min(sql.length(), MAX_SQL_CHARS))
                .lines()
                .limit(MAX_SQL_LINES)
                .collect(joining("\n"));
        boolean cut = sql.length() > MAX_SQL_CHARS || sql.lines().count() > MAX_SQL_LINES;
        addDetail(new SqlText(cut ? start + " …" : start));
        if (cut) {
            Hyperlink whole = new Hyperlink("Show the whole statement");
            whole.setOnAction(event -> SqlDialog.show(getScene().getWindow(), "Statement", sql));
            addDetail(whole);
        }
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }
}
