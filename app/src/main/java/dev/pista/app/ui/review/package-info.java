/** The Review view: any plan in the whole window, summed up by table, filtered, and with each object before and after. */
package dev.pista.app.ui.review;
