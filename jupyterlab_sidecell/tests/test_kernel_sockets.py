import socket


async def test_a_kernels_messages_are_not_held_back(jp_serverapp, jp_ws_fetch):
    kernel = await jp_serverapp.kernel_manager.start_kernel()
    connection = jp_serverapp.web_app.settings["kernel_websocket_connection_class"]
    client = await jp_ws_fetch("api", "kernels", kernel, "channels", params={"session_id": "s"})
    await client.read_message()
    served = connection._open_sessions[f"{kernel}:s"].ws_connection.stream.socket
    assert served.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    client.close()
