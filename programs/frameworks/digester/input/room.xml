<room name="North">
  <work year="1888" size="70x90"><title>Harvest</title></work>
  <work kind="com.acme.museum.Main$Statue" year="1504" weight="80.5"><title>Runner</title></work>
  <limit of="visitors">40</limit>
  <sensor plugin-class="com.acme.museum.Main$Humidity"><percent>55</percent></sensor>
</room>
