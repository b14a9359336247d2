// A window with a line of text, for Qt 5 and 6.
#include <QApplication>
#include <QLabel>

int main(int argc, char **argv)
{
	QApplication application(argc, argv);
	QLabel label(QString("Packed with Qt %1").arg(QT_VERSION >> 16));
	label.setFont(QFont("Sans", 28));
	label.setMargin(40);
	label.show();
	return QApplication::exec();
}
