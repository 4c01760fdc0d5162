<?xml version="1.0"?>
<!DOCTYPE digester-rules PUBLIC "-//Apache Commons //DTD digester-rules XML V1.0//EN" "digester-rules-3.0.dtd">
<digester-rules>
  <pattern value="room">
    <object-create-rule classname="com.acme.museum.Main$Room"/>
    <set-properties-rule/>
    <pattern value="work">
      <object-create-rule classname="com.acme.museum.Main$Statue"/>
      <set-properties-rule><alias attr-name="kind"/></set-properties-rule>
      <call-method-rule pattern="title" methodname="setTitle" paramcount="0"/>
      <set-next-rule methodname="addWork"/>
    </pattern>
  </pattern>
</digester-rules>
