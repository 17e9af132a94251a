package dev.pista.app.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import org.fxmisc.richtext.CodeArea;

/** A window, with ways to reach the editor in front. */
abstract class EditingTestBase extends WorkbenchTestBase {
    /** For the FX thread. */
    protected CodeArea editor() {
        return (CodeArea) shell().stage().getScene().getRoot().lookupAll(".sql-editor").stream()
                .filter(EditingTestBase::isShowing)
                .findFirst()
                .orElseThrow();
    }

    protected String text() {
        return fromFx(() -> editor().getText());
    }

    protected void setText(String text) {
        onFx(() -> editor().replaceText(text));
    }

    /** Gives the keyboard to the editor, with the caret just after the given text. */
    protected void caretAfter(String text) {
        onFx(() -> {
            assertThat(editor().getText()).contains(text);
            editor().requestFocus();
            editor().moveTo(editor().getText().indexOf(text) + text.length());
        });
    }

    /** Waits until the first character of the text has the style class. */
    protected void awaitStyle(String text, String styleClass) {
        await(
                text + " styled as " + styleClass,
                () -> editor().getStyleOfChar(editor().getText().indexOf(text)).contains(styleClass));
    }

    /** Presses a button as soon as it shows. */
    protected void pressButton(String label) {
        await("the button " + label, () -> {
            Optional<ButtonBase> button = lookup((Node node) -> node instanceof ButtonBase found
                            && label.equals(found.getText())
                            && isShowing(node)
                            && !node.isDisabled())
                    .tryQueryAs(ButtonBase.class);
            button.ifPresent(ButtonBase::fire);
            return button.isPresent();
        });
    }

    /** The nodes that have a pseudo-class, which a lookup ignores. For the FX thread. */
    protected List<Node> inState(String selector, String pseudoClass) {
        return lookup(selector).<Node>queryAll().stream()
                .filter(node -> node.getPseudoClassStates().contains(PseudoClass.getPseudoClass(pseudoClass)))
                .toList();
    }

    protected static boolean isShowing(Node node) {
        return node.isVisible() && (node.getParent() == null || isShowing(node.getParent()));
    }
}
