<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006"
             xmlns:lo="http://libreoffice.org/extensions/description/2011">
  <identifier value="org.cellsolve.calc"/>
  <version value="@VERSION@"/>
  <display-name><name lang="en">cellsolve</name></display-name>
  <dependencies>
    <lo:LibreOffice-minimal-version xmlns:d="http://openoffice.org/extensions/description/2006"
                                    value="7.4" d:name="LibreOffice 7.4"/>
  </dependencies>
</description>
