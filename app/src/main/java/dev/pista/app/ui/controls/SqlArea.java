package dev.pista.app.ui.controls;

import org.fxmisc.flowless.VirtualizedScrollPane;
import org.fxmisc.richtext.CodeArea;

/** Highlighted SQL to read, select and copy. */
public final class SqlArea extends CodeArea {
    public SqlArea() {
        setEditable(false);
        setAccessibleText("SQL");
    }

    public void setSql(String sql) {
        replaceText(sql);
        // The area has turned every line ending into one character.
        setStyleSpans(0, SqlStyles.spans(getText()));
        getUndoManager().forgetHistory();
        moveTo(0);
        showParagraphAtTop(0);
    }

    /** This area with scroll bars. */
    public VirtualizedScrollPane<SqlArea> scrolling() {
        return new VirtualizedScrollPane<>(this);
    }
}
