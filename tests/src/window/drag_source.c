/* A small window to drag a file from, as from a file manager. Its one argument is the file's URI. */
#include <gtk/gtk.h>

static void give(GtkWidget *widget, GdkDragContext *context, GtkSelectionData *data, guint info, guint time, gpointer uri) {
  gchar *uris[] = {uri, NULL};
  gtk_selection_data_set_uris(data, uris);
}

int main(int count, char **arguments) {
  gtk_init(&count, &arguments);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL);
  GtkWidget *file = gtk_button_new_with_label("A file");
  gtk_window_set_title(GTK_WINDOW(window), "Files");
  gtk_window_move(GTK_WINDOW(window), 1400, 1000);
  gtk_container_add(GTK_CONTAINER(window), file);
  gtk_drag_source_set(file, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(file);
  g_signal_connect(file, "drag-data-get", G_CALLBACK(give), arguments[1]);
  gtk_widget_show_all(window);
  gtk_main();
}
