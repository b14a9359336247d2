# Qt 6 shows a QML window with a label and a button of Qt Quick Controls.
packages=(qml-qt6 qml6-module-qtquick{,-controls,-templates,-window} qml6-module-qtqml-workerscript
	qt6-qpa-plugins fonts-dejavu-core)
programs=(/usr/lib/qt6/bin/qml)
expected='Packed scene'

job() {
	cat >scene.qml <<-'END'
		import QtQuick
		import QtQuick.Controls
		ApplicationWindow {
			title: "Scene"; visible: true; width: 400; height: 200
			Column {
				anchors.centerIn: parent
				Label { text: "Packed scene"; font.pixelSize: 32 }
				Button { text: "Press" }
			}
		}
	END
	window '^Scene$' qml scene.qml
}
