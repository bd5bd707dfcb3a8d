import { useEffect, useState } from "react";
import { AppState, Button, StyleSheet, Text, View } from "react-native";
import { createCore } from "@/core";
import { playSound } from "@/phone/audio";
import { Screen } from "@/phone/Screen";
import { readSave, writeSave } from "@/phone/storage";
import { type Core, clampDt, type Scene } from "./watch/sdk";

const FRAME_MS = 50;

export default function App() {
  const [core, setCore] = useState<Core>();
  const [problem, setProblem] = useState("");
  useEffect(() => {
    readSave()
      .then((saved) => setCore(createCore({ saved, haptic: playSound })))
      .catch((error) => setProblem(String(error)));
  }, []);
  return <View style={styles.page}>{core ? <Game core={core} /> : <Text>{problem}</Text>}</View>;
}

function Game({ core }: { core: Core }) {
  const [{ sprites = [], menu }, setScene] = useState<Scene>({});
  useEffect(() => {
    let last = Date.now();
    const timer = setInterval(() => {
      const now = Date.now();
      core.tick(now, clampDt(now - last));
      last = now;
      setScene(core.scene?.() ?? {});
    }, FRAME_MS);
    const autosave = AppState.addEventListener("change", () => writeSave(core.save()));
    return () => {
      clearInterval(timer);
      autosave.remove();
    };
  }, [core]);

  return (
    <>
      <Screen layers={core.layers ?? []} sprites={sprites} />
      <Text style={styles.menu}>{menu ? `▸ ${menu.items[menu.selected]}` : " "}</Text>
      <View style={styles.buttons}>
        {["A", "B", "C"].map((button) => (
          <Button key={button} title={button} onPress={() => core.press(button)} />
        ))}
      </View>
    </>
  );
}

const styles = StyleSheet.create({
  page: { flex: 1, alignItems: "center", justifyContent: "center", gap: 24, backgroundColor: "#fff3e6" },
  menu: { fontSize: 24 },
  buttons: { flexDirection: "row", gap: 48 },
});
