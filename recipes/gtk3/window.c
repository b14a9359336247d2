/* A window with an SVG, a themed icon and a line of text. It fails if a part is missing. */
#include <gtk/gtk.h>

int main(int argc, char **argv)
{
	gtk_init(&argc, &argv);
	GError *error = NULL;
	GdkPixbuf *picture = gdk_pixbuf_new_from_file(argv[1], &error);
	GdkPixbuf *icon = picture ? gtk_icon_theme_load_icon(gtk_icon_theme_get_default(), "folder",
							     48, 0, &error) :
				    NULL;
	if (!icon)
		g_error("%s", error->message);
	g_settings_get_boolean(g_settings_new("org.gtk.Settings.FileChooser"), "show-hidden");

	GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *label = gtk_label_new(NULL);
	GtkContainer *column = GTK_CONTAINER(gtk_box_new(GTK_ORIENTATION_VERTICAL, 20));
	gtk_label_set_markup(GTK_LABEL(label), "<span size='28000'>Packed with GTK</span>");
	gtk_container_set_border_width(column, 40);
	gtk_container_add(column, label);
	gtk_container_add(column, gtk_image_new_from_pixbuf(picture));
	gtk_container_add(column, gtk_image_new_from_pixbuf(icon));
	gtk_container_add(GTK_CONTAINER(window), GTK_WIDGET(column));
	g_signal_connect(window, "destroy", gtk_main_quit, NULL);
	gtk_widget_show_all(window);
	gtk_main();
}
