<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!--
  The CyFlux style. In Cytoscape: File > Import > Styles from File.
  Both colour scales run from -2 to 2 here. Each view stretches them to fit its data.
-->
<vizmap id="CyFlux" documentVersion="3.1">
  <visualStyle name="CyFlux">
    <network>
      <visualProperty name="NETWORK_BACKGROUND_PAINT" default="#FFFFFF"/>
      <visualProperty name="NETWORK_FORCE_HIGH_DETAIL" default="true"/>
    </network>
    <node>
      <dependency name="nodeSizeLocked" value="false"/>
      <visualProperty name="NODE_SHAPE" default="ROUND_RECTANGLE">
        <discreteMapping attributeName="cyflux::role" attributeType="string">
          <discreteMappingEntry attributeValue="regulator" value="ELLIPSE"/>
          <discreteMappingEntry attributeValue="perturbation" value="HEXAGON"/>
          <discreteMappingEntry attributeValue="head" value="RECTANGLE"/>
          <discreteMappingEntry attributeValue="row" value="RECTANGLE"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_HEIGHT" default="28.0">
        <discreteMapping attributeName="cyflux::role" attributeType="string">
          <discreteMappingEntry attributeValue="row" value="24.0"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_WIDTH" default="70.0">
        <passthroughMapping attributeName="cyflux::width" attributeType="float"/>
      </visualProperty>
      <visualProperty name="NODE_TRANSPARENCY" default="255"/>
      <visualProperty name="NODE_FILL_COLOR" default="#E2E2E2">
        <continuousMapping attributeName="cyflux::value" attributeType="float">
          <continuousMappingPoint attrValue="-2.0" lesserValue="#4393C3" equalValue="#4393C3" greaterValue="#4393C3"/>
          <continuousMappingPoint attrValue="-1.0" lesserValue="#A3CCE3" equalValue="#A3CCE3" greaterValue="#A3CCE3"/>
          <continuousMappingPoint attrValue="0.0" lesserValue="#FFFFFF" equalValue="#FFFFFF" greaterValue="#FFFFFF"/>
          <continuousMappingPoint attrValue="1.0" lesserValue="#F6B293" equalValue="#F6B293" greaterValue="#F6B293"/>
          <continuousMappingPoint attrValue="2.0" lesserValue="#DE604A" equalValue="#DE604A" greaterValue="#DE604A"/>
        </continuousMapping>
      </visualProperty>
      <visualProperty name="NODE_BORDER_WIDTH" default="1.0">
        <discreteMapping attributeName="cyflux::changed" attributeType="boolean">
          <discreteMappingEntry attributeValue="true" value="2.6"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_BORDER_PAINT" default="#4D4D4D">
        <discreteMapping attributeName="cyflux::changed" attributeType="boolean">
          <discreteMappingEntry attributeValue="true" value="#111111"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_CUSTOMGRAPHICS_1" default="org.cytoscape.cg.model.NullCustomGraphics,0,[ Remove Graphics ],">
        <passthroughMapping attributeName="cyflux::stripes" attributeType="string"/>
      </visualProperty>
      <visualProperty name="NODE_CUSTOMGRAPHICS_2" default="org.cytoscape.cg.model.NullCustomGraphics,0,[ Remove Graphics ],">
        <passthroughMapping attributeName="cyflux::stripe_marks" attributeType="string"/>
      </visualProperty>
      <visualProperty name="NODE_BORDER_STROKE" default="SOLID">
        <discreteMapping attributeName="cyflux::has_value" attributeType="boolean">
          <discreteMappingEntry attributeValue="false" value="LONG_DASH"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_LABEL" default="">
        <passthroughMapping attributeName="cyflux::label" attributeType="string"/>
      </visualProperty>
      <visualProperty name="NODE_LABEL_COLOR" default="#111111"/>
      <visualProperty name="NODE_LABEL_FONT_FACE" default="SansSerif.plain,plain,15">
        <discreteMapping attributeName="cyflux::role" attributeType="string">
          <discreteMappingEntry attributeValue="head" value="SansSerif.bold,plain,15"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="NODE_LABEL_FONT_SIZE" default="15"/>
      <visualProperty name="NODE_LABEL_WIDTH" default="400.0"/>
      <visualProperty name="NODE_TOOLTIP" default="">
        <passthroughMapping attributeName="cyflux::tooltip" attributeType="string"/>
      </visualProperty>
    </node>
    <edge>
      <dependency name="arrowColorMatchesEdge" value="true"/>
      <visualProperty name="EDGE_TRANSPARENCY" default="255"/>
      <visualProperty name="EDGE_UNSELECTED_PAINT" default="#737373">
        <continuousMapping attributeName="cyflux::relative_flux" attributeType="float">
          <continuousMappingPoint attrValue="-2.0" lesserValue="#1B7837" equalValue="#1B7837" greaterValue="#1B7837"/>
          <continuousMappingPoint attrValue="-1.0" lesserValue="#62B068" equalValue="#62B068" greaterValue="#62B068"/>
          <continuousMappingPoint attrValue="0.0" lesserValue="#AAAAAA" equalValue="#AAAAAA" greaterValue="#AAAAAA"/>
          <continuousMappingPoint attrValue="1.0" lesserValue="#A271B8" equalValue="#A271B8" greaterValue="#A271B8"/>
          <continuousMappingPoint attrValue="2.0" lesserValue="#6A1B7A" equalValue="#6A1B7A" greaterValue="#6A1B7A"/>
        </continuousMapping>
      </visualProperty>
      <visualProperty name="EDGE_WIDTH" default="2.5">
        <continuousMapping attributeName="cyflux::share" attributeType="float">
          <continuousMappingPoint attrValue="0.0" lesserValue="1.7" equalValue="1.7" greaterValue="1.7"/>
          <continuousMappingPoint attrValue="0.25" lesserValue="3.2" equalValue="3.2" greaterValue="3.2"/>
          <continuousMappingPoint attrValue="1.0" lesserValue="4.5" equalValue="4.5" greaterValue="4.5"/>
        </continuousMapping>
      </visualProperty>
      <visualProperty name="EDGE_LINE_TYPE" default="SOLID">
        <discreteMapping attributeName="cyflux::line" attributeType="string">
          <discreteMappingEntry attributeValue="indirect" value="LONG_DASH"/>
          <discreteMappingEntry attributeValue="dropped" value="DOT"/>
          <discreteMappingEntry attributeValue="transcription" value="LONG_DASH"/>
          <discreteMappingEntry attributeValue="similarity" value="DOT"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="EDGE_SOURCE_ARROW_SHAPE" default="NONE"/>
      <visualProperty name="EDGE_TARGET_ARROW_SIZE" default="6.0"/>
      <visualProperty name="EDGE_TARGET_ARROW_SHAPE" default="NONE">
        <discreteMapping attributeName="cyflux::head" attributeType="string">
          <discreteMappingEntry attributeValue="activates" value="DELTA"/>
          <discreteMappingEntry attributeValue="inhibits" value="T"/>
          <discreteMappingEntry attributeValue="unsigned" value="DIAMOND"/>
        </discreteMapping>
      </visualProperty>
      <visualProperty name="EDGE_TOOLTIP" default="">
        <passthroughMapping attributeName="cyflux::tooltip" attributeType="string"/>
      </visualProperty>
    </edge>
  </visualStyle>
</vizmap>
