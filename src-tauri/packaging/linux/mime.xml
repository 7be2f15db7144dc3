<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-backsight">
    <comment>Backsight store</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="backsight-desktop"/>
    <glob pattern="*.backsight"/>
    <!-- SQLite's header, with the application_id that the first migration sets. -->
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="big32" offset="68" value="0x42534754"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
