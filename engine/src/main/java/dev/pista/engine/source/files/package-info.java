/** Reading schema files from disk and from git, and writing files without ever leaving half of one. */
package dev.pista.engine.source.files;
