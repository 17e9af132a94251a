package dev.pista.app.ui.controls;

import dev.pista.engine.plan.LockMode;
import dev.pista.engine.plan.locks.LockHelp;
import java.util.EnumMap;
import java.util.Map;
import javafx.scene.control.Tooltip;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;

/** A lock mode, coloured by what it blocks, and explained on hover. */
public final class LockBadge extends Badge {
    private static final Map<LockMode, Tooltip> HELP = new EnumMap<>(LockMode.class);

    public LockBadge(LockMode lock) {
        super(lock.label(), Tone.of(lock));
        getStyleClass().add("lock-badge");
        setGraphic(new FontIcon(lock.blocksWrites() ? Feather.LOCK : Feather.UNLOCK));
        setTooltip(HELP.computeIfAbsent(lock, mode -> Labels.tooltip(mode.label() + "\n" + LockHelp.describe(mode))));
        setAccessibleText(lock.label() + " lock, " + lock.consequence());
    }
}
