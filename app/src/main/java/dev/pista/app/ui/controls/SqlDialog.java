package dev.pista.app.ui.controls;

import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.stage.Window;

/** Shows SQL that is too long for its place. */
public final class SqlDialog {
    private SqlDialog() {}

    public static void show(Window owner, String title, String sql) {
        SqlArea area = new SqlArea();
        area.setSql(sql);
        area.setWrapText(true);
        Dialog<ButtonType> dialog = new Dialog<>();
        DialogOwner.attach(dialog, owner);
        dialog.setTitle(title);
        dialog.setResizable(true);
        dialog.getDialogPane().setContent(area.scrolling());
        dialog.getDialogPane().setPrefSize(860, 560);
        dialog.getDialogPane().getButtonTypes().add(ButtonType.CLOSE);
        dialog.show();
    }
}
