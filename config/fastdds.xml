<!-- Fast DDS's default shared-memory segment is smaller than one VGA frame, so best-effort
     subscribers lose over half of them. Point FASTRTPS_DEFAULT_PROFILES_FILE here. -->
<profiles>
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shm</transport_id>
      <type>SHM</type>
      <segment_size>33554432</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="affect" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>shm</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <builtin>
        <discovery_config>
          <!-- Nodes that start together miss each other's first calls, and would wait 3 s. -->
          <initialAnnouncements>
            <count>20</count>
            <period><nanosec>150000000</nanosec></period>
          </initialAnnouncements>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
</profiles>
