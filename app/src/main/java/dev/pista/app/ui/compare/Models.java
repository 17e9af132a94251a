package dev.pista.app.ui.compare;

import dev.pista.app.ui.diagram.DiagramViewModel;

/** The view-models that the parts of the Compare view share. */
record Models(
        CompareViewModel compare,
        TreeViewModel tree,
        SyncViewModel sync,
        DiagramViewModel diagram,
        ComparisonExportViewModel export) {}
